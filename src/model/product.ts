import config from "../../deno.json" with { type: "json" };

export const PRODUCT_NAME = "ImpactWeave";
export const VERSION: string = config.version;
