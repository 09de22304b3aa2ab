"""Draws groups of horizontal bars."""

import math
from dataclasses import dataclass
from html import escape

WIDTH = 820
RIGHT = 750
BAR = 16
GAP = 14
COLOURS = ["#1f6feb", "#8c959f", "#c8ced5"]


@dataclass(frozen=True)
class Group:
    label: str
    detail: str
    bars: list[tuple[float, str]]  # a value and its text, for each series


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def bar_chart(
    title: str, machine: str, series: list[str], groups: list[Group], *, logarithmic: bool = False
) -> str:
    """On a logarithmic scale the bars start at 1, and only its ticks are labelled."""
    scale = math.log10 if logarithmic else float
    values = [scale(value) for group in groups for value, _ in group.bars]
    left = 330 if any(group.detail for group in groups) else 140  # where the bars start
    low, high = min(0, *values), max(0, *values)

    def x_of(scaled: float) -> float:
        return left + (RIGHT - left) * (scaled - low) / (high - low or 1)

    faint = 'font-size="11" fill="#57606a"'
    parts = [text(16, 26, title, 'font-size="16" font-weight="bold"'), text(16, 44, machine, faint)]
    top = 62
    for index, name in enumerate(series):
        x = left + 150 * index
        parts += [box(x, top - 4, 12, 12, COLOURS[index]), text(x + 17, top + 7, name)]
    top += 24 if series else 0

    pitch = max(BAR * len(series), 2 * BAR - 6) + GAP
    bottom = top + pitch * len(groups)
    for tick in range(math.ceil(low), math.floor(high) + 1) if logarithmic else []:
        parts.append(box(x_of(tick), top - 4, 1, bottom - top, "#e1e4e8"))
        parts.append(
            text(x_of(tick), bottom + 10, f"{10**tick:g}x", f'{faint} text-anchor="middle"')
        )

    for row, group in enumerate(groups):
        middle = top + pitch * row + (pitch - GAP) / 2
        label_y = middle + (-2 if group.detail else 4)
        parts.append(text(left - 10, label_y, group.label, 'text-anchor="end"'))
        if group.detail:
            parts.append(text(left - 10, middle + 12, group.detail, f'{faint} text-anchor="end"'))
        for index, (value, words) in enumerate(group.bars):
            y = middle + BAR * (index - len(group.bars) / 2)
            start, end = sorted([x_of(0), x_of(scale(value))])
            parts += [
                box(start, y, end - start, BAR - 2, COLOURS[index]),
                text(end + 6, y + 12, words),
            ]

    height = bottom + (24 if logarithmic else 4)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">'
    )
    paper = box(0, 0, WIDTH, height, "#ffffff")
    return "\n".join([head, f"<title>{escape(title)}</title>", paper, *parts, "</svg>\n"])
