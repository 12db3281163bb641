const PATHS = {
  attach:
    "M20 11.5l-8 8a5 5 0 0 1-7-7l8.5-8.5a3.3 3.3 0 0 1 4.7 4.7L9.8 17a1.7 1.7 0 0 1-2.4-2.4L15 7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M7 7l10 10M17 7L7 17",
  down: "M4 4h3.5v10H4zM7.5 14l4 7c2 0 2.5-1.5 2-3l-.7-3H19c1.2 0 1.7-1 1.5-2l-1.5-7.5c-.2-1-1-1.5-2-1.5H7.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  pencil: "M5 19l1-4L16.5 4.5l3 3L9 18zM14 7l3 3",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20c.5-3 3-5 7-5s6.5 2 7 5",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7.5 7.5h9v9h-9z",
  tool: "M13 3L5 13.5h6L10.5 21 19 10.5h-6.5z",
  trash: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  up: "M4 20h3.5V10H4zM7.5 10l4-7c2 0 2.5 1.5 2 3l-.7 3H19c1.2 0 1.7 1 1.5 2L19 18.5c-.2 1-1 1.5-2 1.5H7.5",
};

export function Icon({ name }) {
  return (
    <svg viewBox="0 0 24 24" fill={name === "stop" ? "currentColor" : "none"} aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, className = "", ...props }) {
  return (
    <button
      type="button"
      className={`icon ${className}`}
      aria-label={label}
      title={label}
      {...props}
    >
      <Icon name={icon} />
    </button>
  );
}
