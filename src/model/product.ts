import config from "../../deno.json" with { type: "json" };

export const PRODUCT_NAME = "ImpactWeave";
export const VERSION: string = config.version;
/** The runtime that is tested, and that releases and CI recipes install. */
export const DENO_VERSION = "2.9.6";
