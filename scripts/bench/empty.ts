// What it costs to start Deno.
