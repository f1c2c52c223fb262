import { type ComponentProps, type ReactNode, useId } from 'react';
import { useSearchParams } from 'react-router';

export const Field = ({ label, children }: { label: string; children: ReactNode }): ReactNode => (
  <label className="field">
    <span>{label}</span>
    {children}
  </label>
);

type TextFieldProps = ComponentProps<'input'> & { label: string; onEdit?: (value: string) => void };

export const TextField = ({ label, onEdit, ...input }: TextFieldProps): ReactNode => (
  <Field label={label}>
    <input {...input} onChange={({ target }) => onEdit?.(target.value)} />
  </Field>
);

type FilterProps = ComponentProps<'input'> & { name: string; label: string; choices?: string[] };

/** A filter stored in the query parameter `name`. With `choices` it is a select element. */
export function Filter({ name, label, choices, ...input }: FilterProps): ReactNode {
  const [search, setSearch] = useSearchParams();
  const handleChange = ({ target: { value } }: { target: { value: string } }): void => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next, { replace: true });
  };
  const value = search.get(name) ?? '';
  return (
    <Field label={label}>
      {choices ? (
        <select value={value} onChange={handleChange}>
          <option value="">any</option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input type="search" {...input} defaultValue={value} onChange={handleChange} />
      )}
    </Field>
  );
}

const openAsModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

type DialogProps = { title: ReactNode; onClose: () => void; children: ReactNode };

/** A modal dialog that is open while mounted. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  return (
    <dialog ref={openAsModal} onClose={onClose} aria-labelledby={id}>
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
