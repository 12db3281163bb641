"""The figures that have another library as their baseline, as an SVG bar chart."""

from __future__ import annotations

from collections.abc import Sequence

from benchmarks.measure import Figure

_LEFT, _TOP, _UNIT, _ROW, _BAR = 260, 56, 170, 38, 13
_OURS, _OFFICIAL, _GOAL = "#2563eb", "#9ca3af", "#dc2626"


def draw(figures: Sequence[Figure]) -> str:
    bottom = _TOP + _ROW * len(figures)
    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">CPU time over baseline; less is better</text>',
        f'<text x="{_LEFT}" y="42" fill="{_OURS}">■ this SDK</text>',
        f'<text x="{_LEFT + 90}" y="42" fill="#6b7280">■ official TypeScript SDK</text>',
        f'<text x="{_LEFT + 270}" y="42" fill="{_GOAL}">| our goal</text>',
        _line(1, _TOP - 6, bottom, "#d1d5db"),
        f'<text x="{_LEFT + _UNIT}" y="{bottom + 14}" text-anchor="middle">baseline</text>',
    ]
    for row, figure in enumerate(figures):
        top = _TOP + row * _ROW
        shapes += [
            f'<text x="{_LEFT - 10}" y="{top + 15}" text-anchor="end">{figure.workload}</text>',
            _line(figure.goal, top - 3, top + _BAR + 3, _GOAL),
            _bar(figure.ours, top, _OURS),
        ]
        if figure.typescript is not None:
            shapes.append(_bar(figure.typescript, top + _BAR + 2, _OFFICIAL))
    size = f'width="{_LEFT + 3 * _UNIT}" height="{bottom + 24}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, *shapes, "</svg>\n"])


def _bar(ratio: float, top: int, colour: str) -> str:
    width = round(ratio * _UNIT)
    return (
        f'<rect x="{_LEFT}" y="{top}" width="{width}" height="{_BAR}" fill="{colour}"/>'
        f'<text x="{_LEFT + 4}" y="{top + _BAR - 2}" fill="white">{ratio:.2f}</text>'
    )


def _line(ratio: float, top: int, bottom: int, colour: str) -> str:
    x = _LEFT + round(ratio * _UNIT)
    return f'<path d="M{x} {top}V{bottom}" stroke="{colour}" stroke-width="2"/>'
