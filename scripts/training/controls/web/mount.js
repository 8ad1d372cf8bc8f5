// Runs in a library's page. `mount()` turns the source of each [data-part] into the live component.
const h = window.React?.createElement;
const app = window.Vue?.createApp({});
let unmounts = [];

function mount() {
  const wrapped = window.wrap ?? ((part) => part);
  unmounts.forEach((unmount) => unmount());
  unmounts = [...document.querySelectorAll("[data-part]")].map((place) => {
    const { source } = JSON.parse(place.dataset.part);
    if (h) {
      const root = ReactDOM.createRoot(place);
      ReactDOM.flushSync(() => root.render(wrapped(eval(source))));
      return () => root.unmount();
    }
    const compilerOptions = { isCustomElement: (tag) => !!customElements.get(tag) };
    const node = Vue.h(() => wrapped(Vue.h({ template: source, compilerOptions })));
    node.appContext = app._context;
    Vue.render(node, place);
    return () => Vue.render(null, place);
  });
}
