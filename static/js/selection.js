// From what is selected in the reader to offsets in the stored text.
// Each element with data-start holds exactly the stored characters from that offset onwards
// (pages/views/library/text_html.py). The server counts code points; JavaScript counts UTF-16 units.

/** The part of a range that lies in the text, or null. Margin notes are no part of it. */
export function passageIn(text, range) {
  const parts = [];
  for (const paragraph of text.querySelectorAll("[data-start]")) {
    if (!range.intersectsNode(paragraph)) continue;
    const part = whole(paragraph);
    if (paragraph.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (paragraph.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    if (String(part).trim()) parts.push({ paragraph, part });
  }
  if (!parts.length) return null;
  const [first, last] = [parts[0], parts.at(-1)];
  return {
    start: offset(first.paragraph, first.part.startContainer, first.part.startOffset),
    end: offset(last.paragraph, last.part.endContainer, last.part.endOffset),
    ranges: parts.map(({ part }) => part),
    block: first.paragraph.parentElement.id,
  };
}

export function whole(paragraph) {
  const range = new Range();
  range.selectNodeContents(paragraph);
  return range;
}

/** A range for each of the paragraph's sentences. */
export function sentences(paragraph) {
  // A line break is only where a line wrapped, but would end a sentence.
  const words = paragraph.textContent.replaceAll("\n", " ");
  const found = new Intl.Segmenter("en", { granularity: "sentence" }).segment(words);
  return Array.from(found, ({ index, segment }) => {
    const range = new Range();
    range.setStart(...point(paragraph, index));
    range.setEnd(...point(paragraph, index + segment.trimEnd().length));
    return range;
  });
}

function offset(paragraph, node, nodeOffset) {
  const before = whole(paragraph);
  before.setEnd(node, nodeOffset);
  return Number(paragraph.dataset.start) + [...String(before)].length;
}

function point(paragraph, units) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  let node = walker.nextNode();
  while (units > node.length) {
    units -= node.length;
    node = walker.nextNode();
  }
  return [node, units];
}
