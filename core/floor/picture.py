"""A picture of the floor plan, to draw the rooms on."""

import binascii
import io
from base64 import b64decode, b64encode

from pydantic import Field

from core.errors import InputError
from core.floor.part import Part

MAX_BYTES = 10 * 2**20
MAX_PIXELS = 80_000_000
LONGEST_SIDE = 2400
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")


class Picture(Part):
    """`source` is a `data:` address. The picture starts at (0, 0); its size is in the drawing's units."""

    source: str
    width: float = Field(gt=0)
    height: float = Field(gt=0)


def checked(picture: Picture, file: str = "") -> Picture:
    """The picture made again from its pixels alone, so that nothing else in its file is kept or served."""
    from PIL import Image, ImageOps

    if len(picture.source) > MAX_BYTES * 4 / 3 + 100:
        raise InputError(f"A picture may hold {MAX_BYTES >> 20} MB at most", "Save it smaller", file=file)
    try:
        data = b64decode(picture.source.partition(",")[2], validate=True)
        with Image.open(io.BytesIO(data), formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            pixels = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        cause = f"A picture may have {MAX_PIXELS // 10**6} million pixels at most"
        raise InputError(cause, "Save it smaller", file=file) from None
    except (OSError, SyntaxError, ValueError, binascii.Error):
        raise InputError("It is not a picture", "Save the plan as PNG or JPEG", file=file) from None
    paper = Image.new("RGB", pixels.size, "white")
    paper.paste(pixels, mask=pixels)
    paper.save(saved := io.BytesIO(), "WEBP", quality=85)
    source = f"data:image/webp;base64,{b64encode(saved.getvalue()).decode()}"
    return Picture(source=source, width=picture.width, height=picture.width * paper.height / paper.width)
