// Runs in the page. Plants an error message and one layout fault, and tags both for truth.js.
({ seed, message }) => {
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const box = (el) => el.getBoundingClientRect();
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((el) => {
    const b = box(el), top = document.elementFromPoint(b.left + b.width / 2, b.top + b.height / 2);
    return b.width > 20 && b.height > 9 && b.top > 0 && b.bottom < innerHeight - 70 && b.left >= 0 && b.right <= innerWidth && top && el.contains(top);
  });
  const force = (el, rules) => Object.entries(rules).forEach(([name, value]) => el.style.setProperty(name, value, "important"));

  const field = pick(visible("input:is([type=text], [type=email], [type=password], :not([type])), textarea"));
  if (field) {
    const note = Object.assign(document.createElement("div"), { textContent: message });
    note.dataset.error = "";
    note.style.cssText = `color: ${pick(["#dc3545", "#d32f2f", "#b00020", "#e5484d", "#f44336", "#c0392b"])}; font-size: ${pick([12, 13, 14])}px; margin: 4px 0; text-align: left; clear: both`;
    let anchor = field.closest(".f") ?? field;
    while (/flex|table/.test(getComputedStyle(anchor.parentElement).display) && box(anchor.parentElement).height < box(field).height + 12) anchor = anchor.parentElement;
    anchor.after(note);
  }

  const buttons = () => visible("button, .btn, .button").filter((el) => el.innerText.trim().length > 5 && !/, 0\)$/.test(getComputedStyle(el).backgroundColor));
  const texts = () => visible("p, label, h1, h2, h3, h4, h5, h6, a, td, span").filter((el) => !el.children.length && !el.closest(".btn, button") && el.innerText.trim().length > 7 && box(el).height < 45);
  const words = (el) => { const range = document.createRange(); range.selectNodeContents(el); return range.getBoundingClientRect(); };
  const faults = {
    overflow() {
      const el = pick(buttons());
      let card = el?.parentElement;
      const drawn = (style) => style.boxShadow !== "none" || parseFloat(style.borderRightWidth) > 0;
      while (card && !drawn(getComputedStyle(card))) card = card.parentElement;
      const past = el && Math.min(box(el).width * 0.45, 20 + random() * 40);
      if (!card || box(card).right + past > innerWidth - 4) return null;
      for (let up = el.parentElement; up !== card.parentElement; up = up.parentElement) force(up, { overflow: "visible" });
      force(el, { position: "relative", "z-index": 50, left: `${box(card).right + past - box(el).right}px` });
      return el;
    },
    overlap() {
      const el = pick(texts());
      const gap = (other) => Math.hypot(words(other).left - words(el).left, words(other).top - words(el).top);
      const other = el && texts().filter((t) => t !== el && gap(t) < 160).sort((a, b) => gap(a) - gap(b))[0];
      if (!other) return null;
      force(el, { position: "relative", "z-index": 50, left: `${words(other).left - words(el).left + 6 + random() * 20}px`, top: `${words(other).top - words(el).top + random() * 5}px` });
      return el;
    },
    clipped() {
      const el = pick(buttons());
      if (el) force(el, { width: `${parseFloat(getComputedStyle(el).paddingLeft) + words(el).width * (0.55 + random() * 0.25)}px`, "min-width": 0, flex: "none", overflow: "hidden", "white-space": "nowrap", "text-overflow": "clip", "justify-content": "flex-start" });
      return el;
    },
    low_contrast() {
      const el = pick(texts());
      if (el) force(el, { opacity: 0.2 });
      return el;
    },
    broken_image() {
      const el = pick(visible("img").filter((img) => box(img).height > 40));
      if (el) force(el, { width: `${box(el).width}px`, height: `${box(el).height}px`, display: "inline-block" });
      return el && Object.assign(el, { srcset: "", src: "missing.png", alt: el.alt || "Photo" });
    },
  };
  const order = ["overflow", "overlap", "clipped", "overflow", "overlap", "clipped", "low_contrast", "broken_image"];
  for (const kind of [pick(order), pick(order), ...order]) {
    const el = faults[kind]();
    if (el) { el.dataset.fault = kind; break; }
  }
}
