// What the site uses of the npm package, whose files are served from lib/.

declare module "*/browser.js" {
  export function run(
    args: string[],
    options?: { files?: Record<string, Blob>; signal?: AbortSignal },
  ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
}
