import type { SessionRequest } from '@footnote/client';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { client } from '../api.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';

interface QuestionFormProps {
  label: string;
  placeholder: string;
  submitLabel: string;
  /** Called on submit, so that what it throws is shown. */
  options: () => Omit<SessionRequest, 'query'>;
  focused?: boolean;
  children?: ComponentChildren;
}

/** Starts a session and opens it. */
export function QuestionForm({ label, placeholder, submitLabel, options, focused, children }: QuestionFormProps) {
  const [query, setQuery] = useState('');
  const { run, busy, error } = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focused) box.current?.focus();
  }, [focused]);

  function submit(event: Event) {
    event.preventDefault();
    if (query.trim() === '') return box.current?.focus();
    run(async () => {
      const session = await client.sessions.create({ ...options(), query });
      location.assign(links.session(session.id));
    });
  }

  function submitOnEnter(event: KeyboardEvent) {
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) submit(event);
  }

  return (
    <form class="stack" onSubmit={submit}>
      <div class="question-box">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={label}
          aria-keyshortcuts="/"
          placeholder={placeholder}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={submitOnEnter}
        />
        <button type="submit" class="button primary" aria-busy={busy}>
          {submitLabel}
          <Icon name="arrow" />
        </button>
      </div>
      <ErrorNotice error={error} />
      {children}
    </form>
  );
}
