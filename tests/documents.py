"""PDFs written object by object, so that a test says exactly what a page draws and in what order."""

import hashlib
import zlib

_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
_FILE_ID = b"0123456789abcdef"


def text(words, x=72, y=700, size=12, font="Plain", turn=(1, 0, 0, 1), hidden=False):
    """Drawing operators for one run. `y` counts up from the bottom of a 612 x 792 page."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {3 * hidden} Tr {' '.join(map(str, turn))} {x} {y} Tm ({escaped}) Tj ET\n"


def lines(*rows, x=72, y=700, **options):
    return "".join(text(row, x, y - 16 * index, **options) for index, row in enumerate(rows))


class Pdf:
    def __init__(self, password=None):
        self._objects = [None, None]  # the catalogue and the page tree
        self._pages, self._fields, self._pictures, self._bookmarks = [], [], [], []
        self._password = password
        self._layer = self._add("<</Type/OCG/Name(Off)>>")  # switched off
        base = "/Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont"
        self._fonts = {
            name: self._add(f"<<{base}/{font}>>")
            for name, font in {"Plain": "Helvetica", "Bold": "Helvetica-Bold", "Fixed": "Courier"}.items()
        }

    def lying_font(self, meaning):
        """Adds the font `Liar`, which draws Helvetica and says that each character is `meaning(code)`."""
        pairs = "".join(f"<{code:02x}> <{meaning(code):04x}>\n" for code in range(33, 127))
        table = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar\n{pairs}endbfchar endcmap"
        mapping = self._add("", table.encode())
        self._fonts["Liar"] = self._add(f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode {mapping} 0 R>>")
        return self

    def picture(self, image, x=72, y=400, scale=0.5):
        """Drawing operators for a picture."""
        header = f"/Subtype/Image/Width {image.width}/Height {image.height}/ColorSpace/DeviceGray/BitsPerComponent 8"
        self._pictures.append(self._add(header, image.convert("L").tobytes()))
        return f"q {image.width * scale} 0 0 {image.height * scale} {x} {y} cm /P{self._pictures[-1]} Do Q\n"

    def page(self, content="", extra="", fields=(), notes=(), bookmark=None):
        widgets = [self._add(f"<</Subtype/Widget/F 4/T(f{n}){field}>>") for n, field in enumerate(fields)]
        self._fields += widgets
        annotations = _references(widgets + [self._add(f"<<{note}>>") for note in notes])
        fonts = "".join(f"/{name} {number} 0 R" for name, number in self._fonts.items())
        pictures = "".join(f"/P{number} {number} 0 R" for number in self._pictures)
        stream = self._add("", content.encode("cp1252"))
        self._pages.append(
            self._add(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {stream} 0 R/Annots{annotations}"
                f"/Resources<</Font<<{fonts}>>/XObject<<{pictures}>>"
                f"/ExtGState<</Multiply<</BM/Multiply>>>>/Properties<</Off {self._layer} 0 R>>>>{extra}>>"
            )
        )
        self._bookmarks += [(bookmark, self._pages[-1])] * bool(bookmark)
        return self

    def save(self, path):
        extras, following = "", ""
        for title, page in reversed(self._bookmarks):
            number = self._add(f"<</Title({title})/Dest[{page} 0 R/Fit]{following}>>")
            following, extras = f"/Next {number} 0 R", f"/Outlines<</First {number} 0 R>>"
        extras += f"/AcroForm<</Fields{_references(self._fields)}>>" * bool(self._fields)
        extras += f"/OCProperties<</OCGs[{self._layer} 0 R]/D<</OFF[{self._layer} 0 R]>>>>"
        self._objects[0] = (f"<</Type/Catalog/Pages 2 0 R{extras}>>", None)
        self._objects[1] = (f"<</Type/Pages/Kids{_references(self._pages)}/Count {len(self._pages)}>>", None)
        key, security = _lock(self._password) if self._password else (None, "")
        data, offsets = bytearray(b"%PDF-1.4\n"), []
        for number, (body, stream) in enumerate(self._objects, 1):
            offsets.append(len(data))
            if stream is not None:
                stream = zlib.compress(stream)
                if key:
                    stream = _rc4(hashlib.md5(key + number.to_bytes(5, "little")).digest()[:10], stream)
                body = (
                    f"<<{body}/Filter/FlateDecode/Length {len(stream)}>>stream\n{stream.decode('latin-1')}\nendstream"
                )
            data += f"{number} 0 obj\n{body}\nendobj\n".encode("latin-1")
        table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        trailer = f"trailer<</Size {len(offsets) + 1}/Root 1 0 R{security}>>\nstartxref\n{len(data)}\n%%EOF"
        path.write_bytes(data + f"xref\n0 {len(offsets) + 1}\n0000000000 65535 f \n{table}{trailer}".encode())
        return path

    def _add(self, body, stream=None):
        self._objects.append((body, stream))
        return len(self._objects)


def saved_pdf(path, *pages):
    pdf = Pdf()
    for content in pages:
        pdf.page(content)
    return pdf.save(path)


def _references(numbers):
    return f"[{' '.join(f'{number} 0 R' for number in numbers)}]"


def _lock(password):
    """The standard security handler, revision 2."""
    padded = (password.encode() + _PADDING)[:32]
    owner = _rc4(hashlib.md5(padded).digest()[:5], padded)
    key = hashlib.md5(padded + owner + (-4).to_bytes(4, "little", signed=True) + _FILE_ID).digest()[:5]
    handler = f"/Filter/Standard/V 1/R 2/P -4/O<{owner.hex()}>/U<{_rc4(key, _PADDING).hex()}>"
    return key, f"/Encrypt<<{handler}>>/ID[<{_FILE_ID.hex()}><{_FILE_ID.hex()}>]"


def _rc4(key, data):
    state, j, output = list(range(256)), 0, bytearray()
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    j = 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        output.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(output)
