export function Problem({ text, retry, children }) {
  return (
    <div className="problem">
      <p role="alert">{text}</p>
      {children}
      {retry && <button onClick={() => retry()}>Retry</button>}
    </div>
  );
}

/** Fills the place of something that is being loaded, or that failed to load. */
export function Loading({ problem }) {
  return (
    <div className="loading">
      {problem ? <Problem {...problem} /> : <p role="status">Loading…</p>}
    </div>
  );
}
