import { useRef, useTransition } from "react";
import { isLost } from "../unsent.js";
import { FileChip } from "./FileChip.jsx";
import { IconButton } from "./Icon.jsx";

/** The box to write in. Files can be picked, pasted or dropped. */
export function Composer({ box, draft, canSend, isBusy, onEdit, onSend, onStop }) {
  const { text, files } = draft;
  const picker = useRef(null);
  const [isStopping, startStopping] = useTransition();

  function setFiles(files) {
    onEdit({ files });
    box.current.focus();
  }

  function addFiles(event, added) {
    if (added.length === 0) return;
    event.preventDefault();
    const isReplaced = (file) => isLost(file) && [...added].some(({ name }) => name === file.name);
    setFiles([...files.filter((file) => !isReplaced(file)), ...added]);
  }

  function submit(event) {
    event.preventDefault();
    if (canSend) onSend();
    box.current.focus();
  }

  function sendOnEnter(event) {
    // Enter also confirms a word in an input method. Safari reports that only as key code 229.
    const isComposing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !isComposing) submit(event);
  }

  return (
    <form
      className="composer"
      onSubmit={submit}
      onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => addFiles(event, event.dataTransfer.files)}
    >
      {files.length > 0 && (
        <ul aria-label="Files">
          {files.map((file, index) => (
            <li key={index} data-lost={isLost(file)}>
              <FileChip name={file.name} onRemove={() => setFiles(files.toSpliced(index, 1))} />
            </li>
          ))}
        </ul>
      )}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => {
          addFiles(event, event.target.files);
          event.target.value = ""; // or a file that was removed could not be picked again
        }}
      />
      <IconButton icon="attach" label="Attach files" onClick={() => picker.current.click()} />
      <textarea
        ref={box}
        aria-label="Message"
        placeholder={files.length > 0 ? "Add a message" : "Write a message"}
        enterKeyHint="send"
        dir="auto"
        rows={1}
        autoFocus
        value={text}
        onChange={(event) => onEdit({ text: event.target.value })}
        onKeyDown={sendOnEnter}
        onPaste={(event) => {
          // A spreadsheet copies its cells both as text and as a picture. Take the text.
          const { types, files } = event.clipboardData;
          if (!types.includes("text/plain")) addFiles(event, files);
        }}
      />
      {/* Stop does not take the place of Send, where the second click of a double click lands. */}
      {isBusy && (
        <IconButton
          icon="stop"
          label="Stop"
          className="outlined"
          data-waiting={isStopping}
          onClick={() => startStopping(onStop)}
        />
      )}
      <IconButton
        icon="send"
        label="Send"
        type="submit"
        className="primary"
        aria-disabled={!canSend}
      />
    </form>
  );
}
