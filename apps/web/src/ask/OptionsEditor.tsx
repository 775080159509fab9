import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';
import { labels } from '../messages/labels.ts';
import { describeOptions, type OptionsDraft, optionFaults, type TypedOption } from './options.ts';

interface OptionsEditorProps {
  options: OptionsDraft;
  onChange: (options: OptionsDraft) => void;
  /** More to say beside the folded title, such as `2 fields`. */
  note?: string | false;
  startsOpen?: boolean | undefined;
  /** A list always searches, and has no start pages and no report. */
  isForList?: boolean;
  children?: ComponentChildren;
}

/** Folded, it still says which options are set, and which are wrong. */
export function OptionsEditor({
  options,
  onChange,
  note,
  startsOpen = false,
  isForList,
  children,
}: OptionsEditorProps) {
  const id = useId();
  const [open, setOpen] = useState(startsOpen);
  const faults = optionFaults(options);
  const wrong = (Object.keys(faults) as TypedOption[]).map((name) => `“${labels[name]}”`);
  const chosen = [...describeOptions(options), ...(note ? [note] : [])];

  function entry(name: TypedOption, placeholder: string, size = '') {
    const fault = faults[name];
    return (
      <div class={`field ${size}`}>
        <label for={id + name}>{labels[name]}</label>
        <input
          id={id + name}
          type="text"
          inputMode={name === 'maxIterations' ? 'numeric' : 'text'}
          autocapitalize="none"
          spellcheck={false}
          placeholder={placeholder}
          aria-invalid={fault !== undefined}
          aria-describedby={fault && `${id}${name}-fault`}
          value={options[name]}
          onInput={(event) => onChange({ ...options, [name]: event.currentTarget.value })}
        />
        {fault && (
          <small id={`${id}${name}-fault`} class="failure">
            {fault}
          </small>
        )}
      </div>
    );
  }

  const tick = (name: 'search' | 'report' | 'fresh', label: string) => (
    <label class="check">
      <input
        type="checkbox"
        checked={options[name]}
        onChange={() => onChange({ ...options, [name]: !options[name] })}
      />
      {label}
    </label>
  );

  return (
    <details class="options" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        Options
        {!open && wrong.length > 0 && <span class="failure"> · Check {wrong.join(' and ')}</span>}
        {!open && wrong.length === 0 && chosen.length > 0 && <span> · {chosen.join(' · ')}</span>}
      </summary>
      <div class="card stack">
        <div class="option-grid">
          {!isForList && entry('urls', 'example.org/about', 'whole')}
          {entry('includeDomains', 'example.org, example.com')}
          {entry('excludeDomains', 'example.net')}
          {entry('since', '30d, or 2024-03-01')}
          {entry('language', 'The question’s own')}
          {entry('maxIterations', isForList ? '5 at most' : '3 at most')}
          <label class="field">
            {labels.effort}
            <select
              value={options.effort}
              onChange={(event) =>
                onChange({ ...options, effort: event.currentTarget.value as OptionsDraft['effort'] })
              }
            >
              <option value="low">Low: one unchecked call</option>
              <option value="normal">Normal</option>
              <option value="high">High: whole pages</option>
            </select>
          </label>
          <div class="ticks whole">
            {!isForList && tick('search', 'Search the web')}
            {!isForList && tick('report', 'Write a report')}
            {tick('fresh', 'Skip the caches')}
          </div>
          {!options.search && (
            <p class="hint whole">Without a search, only the given pages and their sites are read.</p>
          )}
        </div>
        {children}
      </div>
    </details>
  );
}
