"""The chart of docs/performance.md, as SVG."""

from html import escape

LABELS, BARS, ROW = 230, 380, 30


def waits(results):
    """Takes each contender's median and 95th percentile, in seconds."""
    scale = BARS / max(slowest for _, slowest in results.values())
    parts = ['<text x="16" y="26" font-weight="600">End of audio to text: median, and p95</text>']
    for row, (name, (median, slowest)) in enumerate(results.items()):
        top, colour = 44 + row * ROW, "#0f6f62" if name.startswith("Hexsite") else "#777f7c"
        bar = f'x="{LABELS}" y="{top}" height="18" fill="{colour}"'
        parts += [
            f'<text x="{LABELS - 10}" y="{top + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect {bar} width="{slowest * scale:.1f}" opacity="0.3"/>',
            f'<rect {bar} width="{median * scale:.1f}"/>',
            f'<text x="{LABELS + slowest * scale + 8:.0f}" y="{top + 14}">'
            f"{median:.2f} s, {slowest:.2f} s</text>",
        ]
    size = f'width="{LABELS + BARS + 130}" height="{52 + len(results) * ROW}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    )
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
