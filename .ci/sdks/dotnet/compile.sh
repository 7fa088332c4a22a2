#!/usr/bin/env bash
# compile.sh SOURCE FOLDER builds one C# file into FOLDER/program.dll, as a console project of C# 12 with Azure's libraries would.
# It calls the compiler's server, which takes a tenth of the time of dotnet build. compile.sh --stop ends that server.
# It needs what need_dotnet sets, and a name for the server in COMPILER_PIPE.
set -euo pipefail
root=$(dirname "$(readlink -f "$(command -v dotnet)")")
compiler=("$root"/sdk/*/Roslyn/bincore)
[[ $1 != --stop ]] || exec dotnet "${compiler[0]}/VBCSCompiler.dll" -shutdown "-pipename:$COMPILER_PIPE"

printf 'global using System%s;\n' '' .Collections.Generic .IO .Linq .Net.Http .Threading .Threading.Tasks >"$2/Usings.cs"
libraries=("$root"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll "$AZURE_DLLS"/*.dll)
DOTNET_HOST_PATH=$root/dotnet dotnet "${compiler[0]}/csc.dll" "-shared:$COMPILER_PIPE" -nologo -langversion:12 -nullable:enable \
  -warnaserror -nowarn:1701,1702 "-out:$2/program.dll" "${libraries[@]/#/-reference:}" "$1" "$2/Usings.cs"
ln -s "$AZURE_DLLS"/*.dll "$2"
echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}' >"$2/program.runtimeconfig.json"
