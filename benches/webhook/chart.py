"""The bar chart of docs/performance.md."""

ROW, LABELS, BARS, TOP = 28, 130, 420, 40


def svg(title: str, bars: dict[str, float]) -> str:
    width, height, longest = LABELS + BARS + 90, TOP + ROW * len(bars) + 10, max(bars.values())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="24" font-weight="bold">{title}</text>',
    ]
    for row, (name, micros) in enumerate(sorted(bars.items(), key=lambda bar: bar[1])):
        y, length = TOP + ROW * row, round(BARS * micros / longest)
        colour = "#0b7285" if name == "infragate" else "#adb5bd"
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 15}" text-anchor="end">{name}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{length}" height="20" fill="{colour}"/>',
            f'<text x="{LABELS + length + 6}" y="{y + 15}">{micros:,.0f} µs</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])
