import { startTransition, useOptimistic, useRef, useState } from "react";
import { IconButton } from "./Icon.jsx";

/** An answer's thumbs. A second click takes a rating back, and a thumb down asks why. */
export function Feedback({ stored, onRate }) {
  const [feedback, show] = useOptimistic(stored);
  const { rating, comment } = feedback ?? {};
  const [isAsking, setAsking] = useState(false);
  const down = useRef(null);

  function save(next) {
    setAsking(next.rating === "down" && !next.comment);
    startTransition(async () => {
      show(next);
      await onRate(next);
    });
  }

  function saveComment(event) {
    event.preventDefault();
    const comment = new FormData(event.target).get("comment").trim();
    if (comment) save({ rating, comment });
    else setAsking(false);
    down.current.focus();
  }

  const thumb = (value) => ({
    icon: value,
    "aria-pressed": rating === value,
    onClick: () => save({ rating: rating === value ? null : value }),
  });

  // It is inside the log, but nothing that a screen reader should read out with the answer.
  return (
    <div className="feedback" aria-live="off">
      <IconButton label="Good answer" {...thumb("up")} />
      <IconButton label="Bad answer" ref={down} {...thumb("down")} />
      {comment && <q dir="auto">{comment}</q>}
      {isAsking && rating === "down" && (
        <form onSubmit={saveComment}>
          <input
            name="comment"
            aria-label="What was wrong?"
            placeholder="What was wrong?"
            maxLength={2000}
            autoComplete="off"
            dir="auto"
          />
          <IconButton icon="check" label="Save the comment" type="submit" />
        </form>
      )}
    </div>
  );
}
