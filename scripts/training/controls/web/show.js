// Runs in the page. Puts a generated page in place of the last one, which is far quicker than loading it.
async ({ head, body, alphabet, rightToLeft }) => {
  const deep = (root) => [...root.querySelectorAll("*")].flatMap((el) => [el, ...(el.shadowRoot ? deep(el.shadowRoot) : [])]);
  const place = document.querySelector("#page") ?? document.body.appendChild(Object.assign(document.createElement("div"), { id: "page" }));
  const still = "<style>#page { display: contents } *, ::before, ::after { transition: none !important }</style>";
  place.innerHTML = still + head + body;
  document.documentElement.dir = rightToLeft ? "rtl" : "ltr";
  window.framesLeft = 40;
  window.mount?.();
  if (alphabet) {
    // Only the look of a script matters to the detector, so each letter is swapped for one of its alphabet.
    const letters = [...alphabet], swapped = (text) => text.replace(/[a-z]/gi, (c) => letters[c.charCodeAt(0) % letters.length]);
    const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) if (!node.parentElement.matches("style")) node.data = swapped(node.data);
    for (const el of place.querySelectorAll("input[placeholder]")) {
      el.placeholder = swapped(el.placeholder);
      if (!/[@/]/.test(el.value)) el.value = swapped(el.value);
    }
  }
  const loaded = (link) => new Promise((done) => link.sheet ? done() : (link.onload = link.onerror = done));
  await Promise.all([...place.querySelectorAll("link")].map(loaded));
  await new Promise(nextFrame);
  const focused = [...place.querySelectorAll("[autofocus], [data-part*=focused]")].at(-1);
  const typedIn = focused && [focused, ...deep(focused)].find((el) => el.matches("input, textarea, select"));
  typedIn?.focus({ preventScroll: true });
  if (typedIn?.value.length % 3 === 1) typedIn.select?.();
  await Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  await new Promise(nextFrame);
  for (const root of [document, ...deep(place).map((el) => el.shadowRoot).filter(Boolean)])
    for (const animation of root.getAnimations()) if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
}
