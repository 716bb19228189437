// Icons, buttons, radio buttons and selects.

const ICON_PATHS = {
  undo: "M4 9h10a6 6 0 0 1 0 12h-3M9 4L4 9l5 5",
  redo: "M20 9H10a6 6 0 0 0 0 12h3M15 4l5 5-5 5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l5 5L19 7",
  alert: "M12 5v9M12 19v.1",
  more: "M5 12v.1M12 12v.1M19 12v.1",
  play: "M7 4l13 8-13 8z",
  steps: "M4 19h5v-5h5V9h6V4",
  first: "M6 5v14M18 5l-8 7 8 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M12 20V5M6 11l6-6 6 6",
  down: "M12 4v15M6 13l6 6 6-6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  wand: "M4 20L15 9M17 3v3M21 7h-3M20 4l-1.5 1.5M11 4v2M18 13h2",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  video: "M3 6h12v12H3zM15 10l6-3v10l-6-3",
  restart: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  rotate: "M3 10h13v10H3zM12 4h4a5 5 0 0 1 5 5v2M14 2l-2 2 2 2",
  picture: "M4 4h16v16H4zM4 16l5-5 7 9M14 17l3-3 3 3M15 9v.1",
  sound: "M9 18V5l11-2v13M9 18a3 3 0 1 1-3-3h3M20 16a3 3 0 1 1-3-3h3",
  font: "M5 20l7-16 7 16M8 14h8",
  record: "M12 4a8 8 0 1 0 .01 0M12 10a2 2 0 1 0 .01 0",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12M12 9.5a2.5 2.5 0 1 0 .01 0",
  eyeClosed: "M3 10s3 6 9 6 9-6 9-6M12 16v3M6 14l-2 3M18 14l2 3",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  bar: "M4 4h16v16H4zM4 10h16",
  board: "M4 4h16v16H4zM4 12h16M12 4v16",
  pen: "M4 20l1-5L16 4l4 4L9 19z",
};

export const STATUS_ICONS = {
  winnable: "check",
  unwinnable: "close",
  invalid: "alert",
  unknown: "alert",
  pending: "more",
};

export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Joins the keys of `conditions` whose values are truthy. */
export const joinClasses = (conditions) =>
  Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");

/** `name` is a key of `ICON_PATHS`, or SVG path data. */
export function Icon({ name }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICON_PATHS[name] ?? name} />
    </svg>
  );
}

export function Button({ icon, children, ...props }) {
  return (
    <button type="button" {...props}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

export function IconButton({ icon, label, ...props }) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} {...props}>
      <Icon name={icon} />
    </button>
  );
}

export function RadioGroup({ label, ...props }) {
  return <div role="radiogroup" aria-label={label} {...props} />;
}

/** A native radio input, which gives its group one tab stop and arrow-key navigation. */
export function Radio({ group, label, checked, onSelect, onClick, children, ...props }) {
  return (
    <label {...props} class={`option ${props.class ?? ""}`}>
      <input
        type="radio"
        name={group}
        aria-label={label}
        checked={checked}
        onChange={onSelect}
        onClick={onClick}
      />
      {children}
    </label>
  );
}

/** A row of radio buttons. `choices` is a list of `[value, label]`. */
export function Segments({ label, choices, value, onSelect, ...props }) {
  return (
    <RadioGroup label={label} class="segments" {...props}>
      {choices.map(([choice, text]) => (
        <Radio
          key={String(choice)}
          group={label}
          label={text}
          checked={choice === value}
          onSelect={() => onSelect(choice)}
        >
          {text}
        </Radio>
      ))}
    </RadioGroup>
  );
}

export function Select({ label, choices, value, onSelect, ...props }) {
  return (
    <select
      aria-label={label}
      value={String(value ?? "")}
      onChange={(event) => onSelect(event.currentTarget.value)}
      {...props}
    >
      {choices.map((choice) => (
        <option key={choice.value} value={String(choice.value)}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}
