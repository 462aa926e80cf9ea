// Types that the JSDoc comments share. A browser never loads this file.

/** The element that `h` makes of a tag with classes, such as "input.wide". */
type Tag<T> = T extends `${infer Name}.${string}` ? Tag<Name> : HTMLElementTagNameMap[T & keyof HTMLElementTagNameMap];
// biome-ignore lint/suspicious/noExplicitAny: The server's JSON has a different shape for each question.
type Row = any;
type Href = (row: Row) => string | false | null;
type Question = (name: string, values?: URLSearchParams) => Promise<Row>;

/** The default export of a module of views/. */
interface View {
  /** One line on what the view is for. */
  lead?: string;
  /** Whether it needs no corpus, and so has no filter bar. */
  standalone?: boolean;
  /** Say whether the filter bar does not apply. */
  unfiltered?(values: URLSearchParams): boolean;
  /** Return the fields whose values go into the URL. */
  controls?(fields: ReturnType<typeof import("./parts/fields.js").fieldsOf>, values: URLSearchParams): unknown;
  /** Return what to show. The questions are cancelled if the user moves on. */
  results(values: URLSearchParams, question: Question): unknown;
}

declare const Plotly: {
  newPlot(box: Element, data: Row[], layout: Row, config: object): Promise<void>;
  toImage(box: Element, options: object): Promise<string>;
  purge(box: Element): void;
  Plots: { resize(box: Element): void };
};
