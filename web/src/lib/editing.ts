/** The props of a component that edits a value. It hands back only what changed. */
export interface Editing<T> {
  value: T;
  onChange: (change: Partial<T>) => void;
}

/** The `value` and `onChange` of a field for one property. */
export function bind<T, Key extends keyof T>(
  editing: Editing<T>,
  key: Key,
): { value: T[Key]; onChange: (value: T[Key]) => void } {
  return {
    value: editing.value[key],
    onChange: (value) => {
      editing.onChange({ [key]: value } as unknown as Partial<T>);
    },
  };
}

/** The same for a text that may be absent. */
export function bindText<Key extends string>(
  editing: Editing<Partial<Record<NoInfer<Key>, string>>>,
  key: Key,
): { value: string; onChange: (value: string) => void } {
  const { value, onChange } = bind(editing, key);
  return { value: value ?? "", onChange };
}

/** Editing of one property that is itself an object. */
export function within<T, Key extends keyof T>(
  editing: Editing<T>,
  key: Key,
  fallback: NonNullable<T[Key]>,
): Editing<NonNullable<T[Key]>> {
  const { value, onChange } = bind(editing, key);
  return {
    value: value ?? fallback,
    onChange: (change) => {
      onChange({ ...(value ?? fallback), ...change });
    },
  };
}

/** Editing of each entry of a list. */
export function entriesOf<T>(
  list: T[],
  onChange: (list: T[]) => void,
): (Editing<T> & { remove: () => void })[] {
  return list.map((value, index) => ({
    value,
    onChange: (change) => {
      onChange(list.with(index, { ...value, ...change }));
    },
    remove: () => {
      onChange(list.toSpliced(index, 1));
    },
  }));
}
