import { useLayoutEffect } from 'react';

const textInputSelector = 'input:not([type=checkbox]), textarea, select';

/** `false` disables the action. */
export type Action = (() => void) | false;

/** Single-letter shortcuts. Ignored in text inputs, on key repeat and while a dialog is open. */
export function useShortcuts(actions: Record<string, Action>): void {
  // A layout effect, so that the handlers always match the rendered state.
  useLayoutEffect(() => {
    const handleKeyDown = (event: KeyboardEvent): void => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      if ((event.target as Element).matches(textInputSelector)) return;
      if (document.querySelector('dialog[open]')) return;
      const action = actions[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', handleKeyDown);
    return () => removeEventListener('keydown', handleKeyDown);
  });
}
