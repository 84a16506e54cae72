"""What GitHub would make of some Markdown, by its own parser."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlsplit

import cmarkgfm
from cmarkgfm.cmark import Options

HARMLESS_TAGS = {"p", "br", "code", "pre", "a", "ul", "ol", "li", "blockquote"}
# GitHub looks for these in the rendered text, outside code and links.
ACTED_ON = re.compile(r"(?<![a-z0-9_])@[a-z0-9]|#\d|\bgh-\d|https?://|\b[0-9a-f]{7,40}\b", re.I | re.A)


@dataclass
class Rendered(HTMLParser):
    tags: set = field(default_factory=set)
    links: list = field(default_factory=list)
    blocks: list = field(default_factory=list)
    live_text: str = ""
    text: str = ""

    def __post_init__(self):
        super().__init__()
        self.open = []

    @property
    def hosts(self):
        return {urlsplit(link).netloc for link in self.links}

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.live_text += " "
        if tag in ("a", "code", "pre"):
            self.open.append(tag)
        if tag == "a":
            self.links.append(dict(attrs).get("href") or "")
        if tag == "pre":
            self.blocks.append("")

    def handle_endtag(self, tag):
        if tag in self.open:
            self.open.remove(tag)

    def handle_comment(self, data):
        self.tags.add("!--")

    def handle_data(self, data):
        self.text += data
        if "pre" in self.open:
            self.blocks[-1] += data
        if not self.open:
            self.live_text += data


def render(markdown):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    rendered = Rendered()
    rendered.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options))
    rendered.close()
    return rendered


def assert_inert(markdown, hosts=(), tags=()):
    rendered = render(markdown)
    assert rendered.tags <= HARMLESS_TAGS | set(tags)
    assert not ACTED_ON.search(rendered.live_text)
    assert rendered.hosts <= set(hosts)
    assert not [
        link for link in rendered.links if re.match(r"https://github.com/[^/]+/[^/]+/(issues|pull)/\d", link)
    ]
    return rendered
