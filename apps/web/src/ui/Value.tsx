import { LIST_SEPARATOR, type Value as Typed, valueText } from '@footnote/contract/render';
import { Fragment } from 'preact';

/** A field's value. Each item of a list stands in its own box, since an item may hold commas. */
export function Value({ value, unit }: { value: Typed; unit?: string | undefined }) {
  if (!Array.isArray(value)) return <bdi>{valueText(value, unit)}</bdi>;
  return (
    <>
      {value.map((item, index) => (
        <Fragment key={index}>
          {index > 0 && LIST_SEPARATOR}
          <bdi class="item">{valueText(item, unit)}</bdi>
        </Fragment>
      ))}
    </>
  );
}

/** Marks that are only shown. They are never selected or copied with the text before them. */
export function Marks({ numbers }: { numbers: number[] }) {
  return numbers.length > 0 ? <sup data-number={numbers.join(',')} /> : null;
}
