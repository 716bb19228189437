// The modal dialog, and the form that most dialogs contain.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "./controls.jsx";
import { FieldControl, FieldRow, getFieldId } from "./fields.jsx";
import { setState, useStore } from "./store.jsx";

export const openDialog = (title, content) => setState({ dialog: { title, content } });
export const closeDialog = () => setState({ dialog: null });

export function DialogHost() {
  const { dialog } = useStore();
  const dialogRef = useRef();

  useLayoutEffect(() => {
    const element = dialogRef.current;
    if (!dialog) return element.close();
    if (!element.open) element.showModal();
    const firstControl = element.querySelector("form .row :is(input, select), .primary");
    firstControl?.focus();
    if (firstControl?.type === "text") firstControl.select();
  }, [dialog]);

  return (
    <dialog
      id="dialog"
      ref={dialogRef}
      aria-labelledby="dialog-title"
      onPointerDown={({ target, currentTarget }) => target === currentTarget && closeDialog()}
      // `close` is dispatched asynchronously, possibly after the next dialog has opened.
      onClose={({ currentTarget }) => currentTarget.open || closeDialog()}
    >
      {dialog && (
        <div key={dialog.title}>
          <header>
            <h2 id="dialog-title">{dialog.title}</h2>
            <IconButton icon="close" label="Close" onClick={closeDialog} />
          </header>
          {dialog.content}
        </div>
      )}
    </dialog>
  );
}

/** `values` is keyed by each field's first key. `onSubmit` resolves to the server's response. */
export function Form({ fields, values, onChange, submitLabel, canSubmit = true, onSubmit }) {
  const [{ error, errorKeyPath }, setResponse] = useState({});
  const [isSubmitting, setIsSubmitting] = useState(false);

  async function handleSubmit(event) {
    event.preventDefault();
    setResponse({});
    setIsSubmitting(true);
    setResponse(await onSubmit(values));
    setIsSubmitting(false);
  }

  const isInvalid = ({ keyPath }) => fields.length === 1 || keyPath[0] === errorKeyPath?.[0];
  const rows = fields.map((field) => (error && isInvalid(field) ? { ...field, error } : field));
  const formRef = useRef();
  useLayoutEffect(() => {
    if (error) formRef.current.querySelector(".row .error")?.scrollIntoView({ block: "center" });
  }, [error]);

  return (
    <form ref={formRef} onSubmit={handleSubmit}>
      {rows.map((field) => (
        <FieldRow key={getFieldId(field)} field={field}>
          <FieldControl
            field={field}
            value={values[field.keyPath[0]]}
            onChange={(value) => onChange({ ...values, [field.keyPath[0]]: value })}
          />
        </FieldRow>
      ))}
      <div class="buttons">
        <p class="error spacer" role="alert">
          {!fields.some(isInvalid) && error}
        </p>
        <Button onClick={closeDialog}>Cancel</Button>
        <Button type="submit" class="primary" disabled={!canSubmit || isSubmitting}>
          {isSubmitting ? "Working…" : submitLabel}
        </Button>
      </div>
    </form>
  );
}

/** A `Form` that holds its own values, and closes the dialog when the server accepts them. */
export function PromptForm({ initialValues = {}, onSubmit, ...props }) {
  const [values, setValues] = useState(initialValues);

  async function submitValues() {
    const response = await onSubmit(values);
    if (!response.error) closeDialog();
    return response;
  }

  return <Form values={values} onChange={setValues} onSubmit={submitValues} {...props} />;
}
