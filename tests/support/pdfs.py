"""Small PDFs, written by hand. Each page is 4 by 2 inches, and has a black square in its top left quarter."""


def pdf(pages=1, rotate=0, encrypted=False):
    """On page n the square is 10 n points wide, and a hairline stands half a point to its right."""
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(pages))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {pages} >>"]
    for page in range(pages):
        side = 10 * (page + 1)
        drawing = f"36 {108 - side} {side} {side} re f {36.5 + side} {108 - side} 0.25 {side} re f"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 288 144] /Rotate {rotate} /Contents {4 + 2 * page} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    text = "%PDF-1.4\n"
    offsets = []
    for number, content in enumerate(objects, start=1):
        offsets.append(len(text))
        text += f"{number} 0 obj\n{content}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    lock = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R {lock if encrypted else ''} >>"
    end = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{table}trailer\n{trailer}\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + end).encode()
