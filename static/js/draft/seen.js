// What this tab has shown: the rows that came into view, and the notices that were dismissed.

const key = `${location.pathname} seen`;
const seen = new Set(JSON.parse(sessionStorage.getItem(key)) ?? []);

export function note(...names) {
  for (const name of names) seen.add(name);
  sessionStorage.setItem(key, JSON.stringify([...seen]));
}

const observer = new IntersectionObserver((entries) => {
  note(...entries.filter((one) => one.isIntersecting).map((one) => one.target.dataset.row));
}, { threshold: 0.9 });

export const seenRows = (rows) => rows.map((row) => row.dataset.row).filter((name) => seen.has(name));

/** Call it whenever the outline has been replaced. */
export function watch(rows) {
  observer.disconnect();
  for (const row of rows) observer.observe(row);
  const notices = document.getElementById("source-notices");
  notices.hidden = seen.has(notices.querySelector("[data-dismiss]").dataset.dismiss);
}
