"""Floor plans as PNG files, and the areas that a scenario marks on them."""

import struct
import zlib

Rect = tuple[int, int, int, int]


class Picture:
    def __init__(self, width: int, height: int) -> None:
        self.rows = [bytearray(b"\xff" * width) for _ in range(height)]

    def fill(self, rect: Rect, shade: int) -> None:
        x, y, width, height = rect
        for row in self.rows[y : y + height]:
            row[x : x + width] = bytes([shade]) * width

    def png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        header = struct.pack(">IIBBBBB", len(self.rows[0]), len(self.rows), 8, 0, 0, 0, 0)
        pixels = zlib.compress(b"".join(b"\0" + row for row in self.rows))
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def area(rect: Rect, fields: str) -> str:
    return f"  {{ rect = {list(rect)}, {fields} }},\n"
