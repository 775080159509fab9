import type { Session, SessionRequest } from '@footnote/client';
import { limits } from '@footnote/contract';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { client } from '../api.ts';
import { number } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { once } from '../state/once.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';

interface QuestionFormProps {
  label: string;
  placeholder: string;
  submitLabel: string;
  query: string;
  onInput: (query: string) => void;
  /** Called on submit, so that what it throws is shown. */
  options: () => Omit<SessionRequest, 'query'>;
  /** `isShown` is false when the user has gone to another page meanwhile. */
  onStarted: (session: Session, isShown: boolean) => void;
  focused?: boolean;
  children?: ComponentChildren;
}

/** Starts a session and opens it. */
export function QuestionForm(props: QuestionFormProps) {
  const { label, placeholder, submitLabel, query, onInput, options, onStarted, focused, children } = props;
  const { run, busy, error } = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focused) box.current?.focus({ preventScroll: true });
  }, [focused]);

  async function start() {
    if (query.length > limits.questionChars) {
      throw new Error(`The question is longer than ${number(limits.questionChars)} characters: shorten it.`);
    }
    const request = { ...options(), query };
    const place = `ask:${request.parentId ?? ''}`;
    const session = await once(place, request, (call) => client.sessions.create(request, call));
    const isShown = box.current !== null;
    onStarted(session, isShown);
    if (isShown) location.assign(links.session(session.id));
  }

  function submit(event: Event) {
    event.preventDefault();
    if (query.trim() === '') box.current?.focus();
    else run(start);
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
          onInput={(event) => onInput(event.currentTarget.value)}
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
