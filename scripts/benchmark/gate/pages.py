"""Draws the gate's pictures, and writes down what is on them.

uv run --group bench python -m scripts.benchmark.gate.pages

Needs Chromium and the Inter, Liberation, DejaVu and Noto fonts. The pictures are committed, so the gate needs neither.
"""

import json
import random
import shutil
import string
from html import escape
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from scripts.benchmark.tables import random_page

PICTURES = Path(__file__).parent / "pictures"
WIDTH = 760

PROSE = """The night ferry leaves at 21:45 from pier 7, weather permitting. Tickets cost $18.50 (children half), and
bicycles travel free. Passengers who booked before 3 March may change their crossing once; quote the reference on your
receipt. Our café serves soup, rye bread and coffee until midnight. Lost property is kept for thirty days at the harbour
office, beside the old customs house. Questions? Write to desk@ferry.example or call 555-0142."""
# Font, CSS pixels, ink, paper, pixel density and JPEG quality.
PROSE_LOOKS = {
    "sans": ("Inter", 14, "#334155", "#fff", 1, None),
    "serif": ("Liberation Serif", 16, "#111", "#faf6ee", 1.5, None),
    "dark": ("Noto Sans", 12, "#cbd5e1", "#0f172a", 1, None),
    "compressed": ("Liberation Sans", 15, "#222", "#fff", 0.75, 65),
}
CODE = {
    "python": (
        "DejaVu Sans Mono",
        "#1e1e1e",
        '''def merge(left: list[int], right: list[int]) -> list[int]:
    """Both are sorted."""
    out, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            out.append(left[i]); i += 1
        else:
            out.append(right[j]); j += 1
    return out + left[i:] + right[j:]  # O(n)
print(f"{merge([1, 10], [0, 11])!r:>20}", end="\\n")''',
    ),
    "script": (
        "Liberation Mono",
        "#fff",
        """const byId = new Map(rows.map((r) => [r.id, r]));
export async function load(url, { retries = 3 } = {}) {
  for (let n = 0; n !== retries; n++) {
    const res = await fetch(`${url}?v=${n}&t=1`);
    if (res.ok || res.status === 404) return res;
  }
  return byId.get('_l1O0') ?? /^[a-z]+\\d*$/i;
}
$ grep -rn --include='*.ts' "TODO" ~/src | wc -l""",
    ),
}
SLIPS = [
    "recieve",
    "Adress",
    "paymnet",
    "c0nfig_path",
    "user1d",
    "10.O.4.17",
    "2O31-04-09",
    "exarnple.org",
    "inv0ice",
    "settinggs",
]
SCRIPTS = {
    "ru": ["Заказ № 4821 отправлен вчера вечером", "Проверьте настройки Wi-Fi и повторите"],
    "el": ["Η παραγγελία στάλθηκε χθες το βράδυ", "Ελέγξτε τις ρυθμίσεις του δικτύου"],
    "vi": ["Đơn hàng của bạn đã được gửi đi", "Vui lòng kiểm tra kết nối mạng"],
    "ko": ["주문하신 상품이 어제 발송되었습니다", "네트워크 설정을 확인해 주세요"],
    "ar": ["تم إرسال طلبك مساء أمس", "يرجى التحقق من إعدادات الشبكة"],
    "he": ["ההזמנה שלך נשלחה אתמול בערב", "יש לבדוק את הגדרות הרשת"],
    "th": ["คำสั่งซื้อของคุณถูกจัดส่งแล้ว", "กรุณาตรวจสอบการตั้งค่าเครือข่าย"],
    "hi": ["आपका ऑर्डर कल शाम भेजा गया", "कृपया नेटवर्क की सेटिंग जाँचें"],
    "zh": ["您的订单已于昨晚发出", "请检查网络设置后重试"],
}
FORM = """<h2>Book a berth</h2>
<p><label for=a>Skipper</label><input id=a value="Maren Holt"><p><label for=b>Email</label>
<input id=b class=bad value="maren@harbour"><small>Enter a whole address</small>
<p><label for=c>Call sign</label><input id=c placeholder="Optional"><p><label for=d>Length</label>
<select id=d><option>12 metres</select><p><label for=e>Arrival</label><input id=e value="2031-06-14">
<p><input id=f type=checkbox checked> <label class=beside for=f>Shore power</label>
<p><input id=g type=checkbox> <label class=beside for=g>Fresh water</label>
<p><input id=h type=radio checked> <label class=beside for=h>Pay now</label>
<input id=i type=radio> <label class=beside for=i>Pay on arrival</label>
<p><button>Cancel</button> <button class=main>Reserve</button>"""
_FRAME = "label,small{display:block}.beside{display:inline;margin-right:16px}small{color:#d22;margin-top:4px}"
_FIELDS = "input:not([type]),select,button{font:inherit;box-sizing:border-box;padding:8px 12px;color:inherit;"
FORM_LOOKS = {
    "native": (1, "body{font:14px 'Liberation Sans'}"),
    "light": (
        1,
        f"body{{font:14px Inter}}{_FIELDS}border:1px solid #cbd5e1;border-radius:6px;background:#fff;margin-top:4px}}"
        "input:not([type]),select{width:320px}#b{border-color:#d22}.main{background:#2563eb;color:#fff}",
    ),
    "dark": (
        2,
        f"html{{color-scheme:dark}}body{{font:15px 'Noto Sans';background:#18181b}}{_FIELDS}border:1px solid #52525b;"
        "background:#27272a}input:not([type]),select{width:280px}small{color:#f87171}.main{background:#047857}",
    ),
}
CONTROLS = """[...document.querySelectorAll('input,select,button')].map((one) => {
  const box = one.getBoundingClientRect(), ticks = ['checkbox', 'radio'].includes(one.type);
  return {type: ticks ? one.type : one.localName, label: (one.labels[0] ?? one).textContent,
          value: ticks || one.localName == 'button' ? null : one.value, checked: ticks ? one.checked : null,
          box: [box.left, box.top, box.right, box.bottom]};
})"""


def literals(chance):
    alphabet = string.ascii_letters + string.digits
    keys = ["".join(chance.choices(alphabet, k=chance.randint(8, 14))) for _ in range(5)]
    return chance.sample(SLIPS, 7) + keys


def pages():
    """Each picture's name, its truth, its HTML, its pixel density and its JPEG quality."""
    for name, (font, size, ink, paper, density, quality) in PROSE_LOOKS.items():
        style = f"font:{size}px/1.5 '{font}';color:{ink};background:{paper}"
        yield f"words-{name}", {"words": PROSE.split()}, f'<body style="{style}">{PROSE}', density, quality
    for name, (font, paper, code) in CODE.items():
        style = f"font:13px/1.5 '{font}';color:{'#222' if paper == '#fff' else '#d4d4d4'}"
        html = f'<body style="background:{paper}"><pre style="{style}">{escape(code)}</pre>'
        yield f"code-{name}", {"code": code.splitlines()}, html, 1, None
    for number, font in enumerate(["DejaVu Sans", "Noto Sans", "Liberation Mono"]):
        strings = literals(random.Random(number))
        html = f"<body style=\"font:15px/1.7 '{font}'\">{'<br>'.join(strings)}"
        yield f"literal-{number}", {"literals": strings}, html, 1, None
    for code, lines in SCRIPTS.items():
        html = f"<body lang={code} dir=auto style=\"font:17px/1.8 'Noto Sans'\">{'<br>'.join(lines)}"
        yield f"script-{code}", {"script": lines}, html, 1, None
    for name, (density, style) in FORM_LOOKS.items():
        yield (
            f"form-{name}",
            {"errors": ["Enter a whole address"]},
            f"<style>{_FRAME}{style}</style>{FORM}",
            density,
            None,
        )
    for number in range(4):
        rows, html = random_page(random.Random(f"gate {number}"))
        yield f"table-{number}", {"rows": rows}, html, 1, None


def main():
    truths = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        for name, truth, html, density, quality in pages():
            page = browser.new_page(viewport={"width": WIDTH, "height": 120}, device_scale_factor=density, offline=True)
            page.set_content(f"<!doctype html><meta charset=utf-8><style>body{{margin:24px}}</style>{html}")
            path = PICTURES / f"{name}.{'jpg' if quality else 'png'}"
            page.screenshot(path=path, full_page=True, quality=quality)
            if not quality:
                Image.open(path).convert("RGB").save(path, optimize=True)
            if "errors" in truth:
                found = page.evaluate(CONTROLS)
                truth["controls"] = [one | {"box": [round(edge * density) for edge in one["box"]]} for one in found]
            truths[path.name] = truth
            if name == "table-0":
                page.pdf(path=PICTURES / "table.pdf", width=f"{WIDTH}px", print_background=True)
                truths["table.pdf"] = truth
            page.close()
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(truth, ensure_ascii=False)}" for name, truth in truths.items())
    (PICTURES / "truth.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
