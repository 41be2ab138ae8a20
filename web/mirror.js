// The app's controls as unseen elements that lie over their pictures, so that a screen reader can find and work them.
// A field is a real one, for which a phone opens its keyboard. The app's side is src/app/shell/accessibility.rs.

import { wakeApp } from "./page.js";

/**
 * @typedef {object} Control
 * @property {string} id
 * @property {string} role AccessKit's name for it.
 * @property {string | null} name
 * @property {string | null} value
 * @property {string | null} description
 * @property {number[] | null} box
 * @property {(number | null)[] | null} range The value, the least and the most.
 * @property {boolean | null} isOn
 * @property {boolean} isDisabled
 * @property {boolean} isLive
 * @property {Control[]} children
 */

/** @type {Record<string, string | undefined>} */
const WORKED = {
  Button: "button",
  CheckBox: "checkbox",
  ColorWell: "button",
  ComboBox: "combobox",
  Link: "link",
  MenuItem: "menuitem",
  MultilineTextInput: "textbox",
  RadioButton: "radio",
  Slider: "slider",
  SpinButton: "spinbutton",
  TextInput: "textbox",
};
/** @type {Record<string, string | undefined>} */
const OTHERS = {
  Application: "application",
  Dialog: "dialog",
  Heading: "heading",
  Image: "img",
  Label: "paragraph",
  Menu: "menu",
  ProgressIndicator: "progressbar",
  Region: "region",
  Window: "dialog",
};
/** @type {Record<string, string | undefined>} */
const FIELDS = { MultilineTextInput: "textarea", SpinButton: "input", TextInput: "input" };

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
const root = /** @type {HTMLElement} */ (document.getElementById("controls"));
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

/** @type {Map<string, HTMLElement>} */
let elements = new Map();
/** @type {string[]} */
let spoken = [];
/** The id of the control that has the keyboard in the app. */
let focus = "";
/** The field whose text is ahead of the app's. @type {EventTarget | null} */
let typedInto = null;
/** @type {string[]} */
const requests = [];

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement}
 */
function isField(target) {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** @param {unknown} target */
function isControl(target) {
  return target instanceof Node && root.contains(target);
}

/**
 * @param {HTMLElement} element
 * @param {Control} control
 */
function dress(element, { id, role, name, value, description, box, range, isOn, isDisabled }) {
  const isFigure = role === "Label" && description !== null;
  const isText = role === "Label" || role === "Heading";
  const [left, top, width, height] = box ?? [0, 0, innerWidth, innerHeight];
  const attributes = {
    "data-id": id,
    class: WORKED[role] ? "worked" : null,
    role: isFigure ? "status" : (WORKED[role] ?? OTHERS[role] ?? "group"),
    style: `left:${left}px;top:${top}px;width:${width}px;height:${height}px`,
    tabindex: -1,
    autocapitalize: isField(element) ? "off" : null,
    "aria-label": isFigure ? description : isText ? null : name,
    "aria-description": isFigure ? null : description,
    // A figure changes many times a second.
    "aria-live": isFigure ? "off" : null,
    "aria-disabled": isDisabled || null,
    "aria-pressed": role === "Button" ? isOn : null,
    "aria-checked": role === "CheckBox" || role === "RadioButton" ? isOn : null,
    "aria-valuenow": range?.[0],
    "aria-valuemin": range?.[1],
    "aria-valuemax": range?.[2],
  };
  for (const [key, wanted] of Object.entries(attributes)) {
    if (wanted === null || wanted === undefined) {
      element.removeAttribute(key);
    } else if (element.getAttribute(key) !== String(wanted)) {
      element.setAttribute(key, String(wanted));
    }
  }
  const text = (isText ? (value ?? name) : value) ?? "";
  if (isField(element)) {
    if (element !== typedInto && element.value !== text) {
      element.value = text;
    }
  } else if ((isText || role === "ComboBox") && element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * An element that stays is not moved, since it would lose the focus.
 * @param {HTMLElement} parent
 * @param {Control[]} controls
 * @param {Map<string, HTMLElement>} kept
 * @param {string[]} live
 */
function build(parent, controls, kept, live) {
  const children = controls.map((control) => {
    const tag = FIELDS[control.role] ?? "div";
    const old = elements.get(control.id);
    const element = old?.dataset.role === control.role || (old && isField(old) && old.localName === tag) ? old : undefined;
    const child = element ?? document.createElement(tag);
    child.dataset.role = control.role;
    kept.set(control.id, child);
    dress(child, control);
    build(child, control.children, kept, live);
    if (control.isLive) {
      live.push(control.value ?? control.name ?? "");
    }
    return child;
  });
  [...parent.children].filter((child) => !children.some((it) => it === child)).forEach((child) => child.remove());
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index]));
}

/** @param {string} json */
export function mirror(json) {
  /** @type {{ nodes: Control[], focus: string }} */
  const tree = JSON.parse(json);
  const hadFocus = isControl(document.activeElement);
  const kept = new Map();
  /** @type {string[]} */
  const live = [];
  build(root, tree.nodes, kept, live);
  elements = kept;
  const news = live.filter((text) => !spoken.includes(text));
  spoken = live;
  if (news.length > 0) {
    notices.textContent = news.join(" ");
  }
  const hasMoved = focus !== tree.focus || (hadFocus && !isControl(document.activeElement));
  focus = tree.focus;
  if (hasMoved && (hadFocus || document.activeElement === canvas)) {
    (elements.get(focus) ?? canvas).focus({ preventScroll: true });
  }
  // bevy_egui has a hidden field of its own, which would take the keyboard from these.
  document.getElementById("egui_text_agent")?.setAttribute("disabled", "");
}

export function takeRequests() {
  return requests.splice(0);
}

/** @param {Event} event */
function idOf(event) {
  return /** @type {HTMLElement} */ (event.target).dataset.id;
}

/**
 * @param {Event} event
 * @param {"click" | "focus" | "value"} action
 */
function request(event, action, text = "") {
  requests.push(JSON.stringify([idOf(event), action, text]));
  wakeApp();
}

// What a screen reader does.

root.addEventListener("click", (event) => {
  if (isField(event.target)) {
    event.target.focus();
  } else {
    request(event, "click");
  }
});

root.addEventListener("focusin", (event) => {
  canvas.dispatchEvent(new FocusEvent("focus"));
  if (idOf(event) !== focus) {
    request(event, "focus");
  }
});

// A phone's keyboard and dictation change a field's text without any key.
root.addEventListener("input", (event) => {
  typedInto = event.target;
  request(event, "value", /** @type {HTMLInputElement} */ (event.target).value);
});

// The app listens to the canvas alone. So the real keys and pointers are passed on, and the canvas does not learn that
// they have left it.

for (const type of ["blur", "pointerout"]) {
  const hush = (/** @type {Event} */ event) =>
    event.target === canvas && isControl(Reflect.get(event, "relatedTarget")) && event.stopPropagation();
  addEventListener(type, hush, { capture: true });
}

root.addEventListener("focusout", () => {
  typedInto = null;
  if (!document.hasFocus()) {
    canvas.dispatchEvent(new FocusEvent("blur"));
  }
});

/** @param {KeyboardEvent} event */
function passKeyOn(event) {
  if (event.isComposing || ["Unidentified", "Process", "Dead"].includes(event.key)) {
    return;
  }
  const isPress = event.type === "keydown" && ["Enter", " "].includes(event.key) && !isField(event.target);
  if (isPress && idOf(event) !== focus) {
    // The app has yet to hear that this control has the keyboard.
    request(event, "click");
  } else {
    typedInto = null;
    canvas.dispatchEvent(new KeyboardEvent(event.type, event));
  }
  // A screen reader follows the field's own caret.
  if (!isField(event.target) || !/^(Arrow|Home|End)/.test(event.key)) {
    event.preventDefault();
  }
}

root.addEventListener("keydown", passKeyOn);
root.addEventListener("keyup", passKeyOn);

/** @param {PointerEvent} event */
function passPointerOn(event) {
  const copy = new PointerEvent(event.type, event);
  Object.defineProperties(copy, {
    offsetX: { value: event.clientX },
    offsetY: { value: event.clientY },
    getCoalescedEvents: { value: () => [copy] },
  });
  canvas.dispatchEvent(copy);
  root.style.cursor = canvas.style.cursor;
}

root.addEventListener("pointerdown", (event) => {
  // A screen reader makes up a press before its click, also for a control that is scrolled out of sight.
  if (event.pointerType === "mouse" && !root.querySelector(":hover")) {
    return;
  }
  passPointerOn(event);
  // The rest goes to the canvas by itself, and makes no click here.
  canvas.setPointerCapture(event.pointerId);
  if (event.pointerType === "mouse" || !isField(event.target)) {
    event.preventDefault();
  }
});
root.addEventListener("pointermove", passPointerOn);
root.addEventListener("pointerout", (event) => event.relatedTarget || passPointerOn(event));
root.addEventListener("touchstart", (event) => isField(event.target) || event.preventDefault(), { passive: false });
root.addEventListener("contextmenu", (event) => event.preventDefault());
root.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    canvas.dispatchEvent(new WheelEvent(event.type, event));
  },
  { passive: false },
);
