import { Prose } from '../ui/Prose.tsx';

/** Stored reasons are text alone, so this one is known by its words. */
const SEARCH_OUTAGE = 'No search provider could answer.';
const SEARCH_ADVICE =
  'Search cannot be reached. Check the server’s internet connection and its search keys; Status says what each provider answered.';

/** A way on that only a terminal has. The batch's page has a button for it. */
const COMMAND_TO_RESUME = / To go on [^.]+, run: footnote .*/;

/** Why research failed, waits or is paused, short enough for a table's cell. */
export function troubleText(reason: string): string {
  return reason.includes(SEARCH_OUTAGE) ? SEARCH_ADVICE : reason.replace(COMMAND_TO_RESUME, '').replaceAll('`', '');
}

/** The same for a notice, with the server's own account folded beneath it where that differs. */
export function Trouble({ reason }: { reason: string }) {
  if (!reason.includes(SEARCH_OUTAGE)) return <Prose text={reason.replace(COMMAND_TO_RESUME, '')} />;
  return (
    <>
      {SEARCH_ADVICE}
      <details>
        <summary>Technical details</summary>
        <p class="hint">
          <Prose text={reason} />
        </p>
      </details>
    </>
  );
}
