// What only some pages need. html.rs adds each one's file, from extras/, to the pages whose layout calls for it.

export interface Extras {
  growth: typeof import("../extras/growth.ts").growth;
  links: typeof import("../extras/links.ts").links;
  loadPage: typeof import("../extras/more.ts").loadPage;
  openColumns: typeof import("../extras/columns.ts").openColumns;
  question: typeof import("../extras/question.ts").question;
  remoteOf: typeof import("../extras/source.ts").remoteOf;
  selectionOf: typeof import("../extras/selection.ts").selectionOf;
  /** Only on a page that can change data. */
  survivors?: typeof import("../extras/survivors.ts").survivors;
  writes: typeof import("../extras/writes.ts").writes;
}

/** Typed as whole, so that a missing file is an exception and never a question that is skipped. */
export const extras = {} as Extras;
