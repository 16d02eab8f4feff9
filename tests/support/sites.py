"""Publishing a test's debate, and reading a published site as a visitor could."""

import zlib
from urllib.parse import unquote, urlsplit

import lxml.html

from claims.formats import bibliographies, registry
from claims.models import PublishedPage
from claims.publishing import public_release
from cruxmap.pages.publishing import site, storing


def publish(debate, folder, quotes=True, **how):
    storing.to_folder(
        site.files(public_release.for_site(debate, quotes=quotes, **how), quotes), folder
    )
    return contents(folder)


def exports(debate):
    """What each format gives by default, and the site, by name."""
    found = {name: registry.export(debate, name).text for name in registry.FORMATS}
    for name in bibliographies.FORMATS:
        found[name] = "".join(bibliographies.write(name, {"debate": debate.slug}).pieces)
    files = (
        one for one in site.files(public_release.for_site(debate)) if "static/" not in one.name
    )
    return found | {f"site {one.name}": one.content.decode() for one in files}


def public_pages():
    pages = PublishedPage.objects.exclude(address__contains="/static/")
    pages = pages.values_list("publication", "address", "content")
    return {f"{pk} {address}": zlib.decompress(content).decode() for pk, address, content in pages}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def crawl(folder):
    """The files reached from the first page. A control or a dead link fails the test."""
    folder = folder.resolve()
    waiting, ids, anchors = [folder / "index.html"], {}, set()
    while waiting:
        if (file := waiting.pop()) in ids:
            continue
        assert file.is_relative_to(folder), file
        text, ids[file] = file.read_text("utf-8"), set()
        if file.suffix != ".html":
            continue
        page = lxml.html.fromstring(text)
        ids[file] = set(page.xpath("//@id"))
        controls = "//form | //input | //select | //textarea | //button[not(@data-key)]"
        assert not page.xpath(controls), file
        assert not page.xpath("//a[not(@href)] | //script[not(@src) or @type]"), file
        for element in page.xpath("//*[@href or @src]"):
            address = urlsplit(element.get("href", element.get("src")))
            if address.scheme:
                assert (element.tag, address.scheme[:4]) == ("a", "http"), file
                continue
            assert not address.query, file
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            waiting.append(target)
            anchors.add((target, address.fragment))
    assert not [(file, id) for file, id in anchors if id and id not in ids[file]]
    return {file.relative_to(folder).as_posix() for file in ids}
