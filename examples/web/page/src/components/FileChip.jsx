import { Icon, IconButton } from "./Icon.jsx";

export function FileChip({ name, onRemove }) {
  return (
    <span className="file" title={name}>
      <Icon name="attach" />
      <span>{name}</span>
      {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
    </span>
  );
}
