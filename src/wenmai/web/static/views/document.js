import { card } from "../parts/cards.js";
import { reader } from "../parts/reader.js";

/** @type {View} */
export default { unfiltered: () => true, results: async (values) => card(null, null, await reader(values)) };
