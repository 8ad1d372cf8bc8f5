import numpy as np
import pytest
import zxingcpp

from local_eyes.engines.ocr.barcodes import find_codes


@pytest.mark.parametrize(("kind", "columns", "rows"), [("QRCode", 23, 23), ("Code128", 6, 50)])
def test_a_sheet_of_more_than_255_labels_is_read_whole(kind, columns, rows):
    texts = [f"A{number:04}" for number in range(columns * rows)]
    labels = [
        np.asarray(zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind)).to_image(scale=3))
        for text in texts
    ]
    labels = [np.pad(label[:90], 8, constant_values=255) for label in labels]
    sheet = np.vstack([np.hstack(labels[start : start + columns]) for start in range(0, len(labels), columns)])
    assert sorted(code.text for code in find_codes(sheet, [])) == texts
