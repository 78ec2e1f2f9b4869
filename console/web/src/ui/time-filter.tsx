// The filter by time. The address holds its two ends, so a link shows the same rows on any day.
import { type Timestamp, timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import {
  hoursBefore,
  namedRanges,
  parseTime,
  type TimeRange,
  toAddress,
  toField,
} from "./calendar";
import { ChoiceFilter } from "./controls";
import { useQuery } from "./links";

const OWN_TIMES = "Chosen times";

export const rangeQuery = ({ from, to }: TimeRange): { from?: string; to?: string } => ({
  from: toAddress(from),
  to: toAddress(to),
});

export const timestampOf = (date?: Date): Timestamp | undefined => date && timestampFromDate(date);

/** The range in the address. `problem` is for an end that is there but is no time. */
export function useTimeRange(): TimeRange & { problem: string } {
  const [query, change] = useQuery();
  // Links of the first release say how many hours to look back.
  useLayoutEffect(() => {
    if (!/^\d{1,5}$/.test(query.hours ?? "")) return;
    change({ hours: "", from: toAddress(hoursBefore(new Date(), Number(query.hours))) });
  }, [query.hours]);

  const [from, to] = [parseTime(query.from), parseTime(query.to, true)];
  const isUnreadable = (query.from && !from) || (query.to && !to);
  const problem = "A time in the address is ignored. Write it as 2027-03-15 or 2027-03-15T18:45Z.";
  return { from, to, problem: isUnreadable ? problem : "" };
}

function TimeField(props: { label: string; date?: Date; onChange: (date?: Date) => void }): VNode {
  const { label, date, onChange } = props;
  // A field that is half typed has no value, and must not be drawn again from the address.
  const [draft, setDraft] = useState<string>();
  const input = ({ value, validity }: HTMLInputElement): void => {
    setDraft(value);
    if (!validity.badInput && (!value || parseTime(value))) onChange(parseTime(value));
  };
  return (
    <label class="time-field">
      {label}
      <input
        type="datetime-local"
        max="9999-12-30T00:00"
        value={draft ?? toField(date)}
        onInput={(event) => input(event.currentTarget)}
        onBlur={() => setDraft(undefined)}
      />
    </label>
  );
}

export function TimeFilter({ range }: { range: TimeRange }): VNode {
  const [, change] = useQuery();
  const [isChoosing, setChoosing] = useState(false);
  const named = namedRanges(new Date());
  const isSet = !!(range.from || range.to);
  const isShown = (other: TimeRange): boolean =>
    JSON.stringify(rangeQuery(other)) === JSON.stringify(rangeQuery(range));
  const name = named.find(([, each]) => isShown(each))?.[0] ?? OWN_TIMES;
  const choose = (choice: string): void => {
    setChoosing(choice === OWN_TIMES);
    if (choice === OWN_TIMES) return;
    change(rangeQuery(namedRanges(new Date()).find(([each]) => each === choice)?.[1] ?? {}));
  };
  return (
    <>
      <ChoiceFilter
        label="Time"
        value={isChoosing ? OWN_TIMES : isSet ? name : ""}
        choices={[
          ["", "Any time"],
          ...[...named.map(([each]) => each), OWN_TIMES].map((it): [string, string] => [it, it]),
        ]}
        onChange={choose}
      />
      {(isSet || isChoosing) && (
        <div class="time-fields">
          <TimeField
            label="From"
            date={range.from}
            onChange={(date) => change({ from: toAddress(date) })}
          />
          <TimeField
            label="Until"
            date={range.to}
            onChange={(date) => change({ to: toAddress(date) })}
          />
        </div>
      )}
    </>
  );
}
