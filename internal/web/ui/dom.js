// The rendering layer of the lobby screen and the dashboard.
// Views describe elements with h(), and render() makes the page match. It changes
// elements in place, so focus, scrolling and half-typed text outlive each update.
// A string is only ever a text node.

/**
 * Attributes by name, with four exceptions: `key` tells siblings of one tag apart,
 * `mount` gets the element once it is in the page, `own` is a node that someone else
 * fills and that becomes the only child, and `on…` handles an event.
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{tag: string, props: Props, children: (View | string)[]}} View */
/** @typedef {View | string | number | false | null | undefined} Child */

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * @param {string} selector A tag and its classes, as in "button.primary".
 * @param {Props} [props]
 * @param {...(Child | Child[])} children False, null and undefined are left out.
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  return {
    tag,
    props: { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || null },
    children: children.flat().flatMap((child) => {
      if (child === false || child === null || child === undefined || child === '') return [];
      return [typeof child === 'object' ? child : String(child)];
    }),
  };
}

/**
 * @param {Element} root
 * @param {View} view
 */
export function render(root, view) {
  /** @type {(() => void)[]} */
  const mounts = [];
  patchChildren(root, [view], mounts);
  for (const mount of mounts) mount();
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} views
 * @param {(() => void)[]} mounts
 */
function patchChildren(parent, views, mounts) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const id = identity(shown.get(node) ?? '');
    if (!spare.has(id)) spare.set(id, []);
    spare.get(id)?.push(node);
  }
  const nodes = views.map((view) => patch(parent, spare.get(identity(view))?.shift(), view, mounts));
  // Removing first means that what stays need not move, which would cost it the focus.
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, i) => {
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

/** @param {View | string} view */
function identity(view) {
  return typeof view === 'string' ? '' : `${view.tag} ${view.props.key ?? view.props.class}`;
}

/**
 * @param {Element} parent
 * @param {ChildNode | undefined} node
 * @param {View | string} view
 * @param {(() => void)[]} mounts
 * @returns {ChildNode}
 */
function patch(parent, node, view, mounts) {
  if (typeof view === 'string') {
    if (!node) return document.createTextNode(view);
    if (node.nodeValue !== view) node.nodeValue = view;
    return node;
  }
  const namespace = view.tag === 'svg' || parent.namespaceURI === SVG ? SVG : HTML;
  const element = /** @type {Element} */ (node ?? document.createElementNS(namespace, view.tag));
  const before = shown.get(element)?.props ?? {};
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name] ?? null;
    if (['key', 'mount', 'own'].includes(name) || value === (before[name] ?? null)) continue;
    if (name.startsWith('on')) Reflect.set(element, name, value);
    else if (value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? '' : value);
  }
  shown.set(element, view);
  if (!view.props.own) patchChildren(element, view.children, mounts);
  else if (element.firstChild !== view.props.own) element.replaceChildren(view.props.own);
  if (!node && view.props.mount) mounts.push(() => view.props.mount(element));
  return element;
}
