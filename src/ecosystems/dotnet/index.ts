// C# on .NET.

import type { Ecosystem } from "../interface/interface.ts";

export const dotnet: Ecosystem = {
  files: { source: /\.cs$/, tests: /.*Tests?\.cs/, skipLines: /\[Ignore|\bSkip\b/ },
  runners: [{ name: "dotnet test", command: /dotnet test/ }],
  toolFolders: [
    { program: "dotnet", usual: ".nuget/packages", variable: "NUGET_PACKAGES" },
    { program: "dotnet", usual: ".local/share/NuGet" },
    { program: "dotnet", usual: ".dotnet", working: [] },
  ],
};
