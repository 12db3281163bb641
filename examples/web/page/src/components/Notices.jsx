export function Problem({ text, onRetry }) {
  return (
    <div className="problem">
      <p role="alert">{text}</p>
      {onRetry && (
        <button className="outlined" onClick={onRetry}>
          Retry
        </button>
      )}
    </div>
  );
}

/** Fills the place of something that is being loaded, or that failed to load. */
export function Loading({ error, onRetry }) {
  return (
    <div className="loading">
      {error ? <Problem text={error.message} onRetry={onRetry} /> : <p role="status">Loading…</p>}
    </div>
  );
}
