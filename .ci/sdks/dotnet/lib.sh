# shellcheck shell=bash
# .NET and Azure's libraries for it, without NuGet. Source .ci/lib.sh first.

# need_dotnet puts dotnet on PATH, and sets AZURE_DLLS to a folder with the libraries for Service Bus and Storage queues.
need_dotnet() {
  need_conda dotnet dotnet-sdk=10.0.401
  export PATH=$CI_CACHE/dotnet/lib/dotnet:$PATH AZURE_DLLS=$CI_CACHE/dotnet-azure
  one_at_a_time dotnet-azure install_azure_dlls
}

install_azure_dlls() {
  # Microsoft's npm package holds its NuGet builds as loose files. Later versions trim them, or have none.
  local package=@azure/mcp-linux-x64@0.5.13 sha256=bf1bcc71b0469664c1ee8037271404df31142fe4245c633ad99519464243ab2a
  local libraries=(
    Azure.{Core,Core.Amqp,Messaging.ServiceBus,Storage.Common,Storage.Queues} Microsoft.Azure.Amqp Microsoft.Bcl.AsyncInterfaces
    Microsoft.Extensions.{DependencyInjection,Logging}.Abstractions System.{ClientModel,IO.Hashing,Memory.Data}
  )
  [[ $(cat "$AZURE_DLLS/.installed" 2>/dev/null) != "$package ${libraries[*]}" ]] || return 0

  local archive members=("${libraries[@]/#/package/dist/}")
  need_conda node22 nodejs=22
  rm -rf "$AZURE_DLLS"
  mkdir "$AZURE_DLLS"
  archive=$AZURE_DLLS/$(cd "$AZURE_DLLS" && npm pack --loglevel=error "$package")
  sha256sum --check --quiet <<<"$sha256  $archive"
  tar -xzf "$archive" -C "$AZURE_DLLS" --strip-components=2 "${members[@]/%/.dll}"
  rm "$archive"
  echo "$package ${libraries[*]}" >"$AZURE_DLLS/.installed"
}

# build_dotnet PROJECT FOLDER builds PROJECT, with no network, into FOLDER/bin, and writes nothing beside the project.
# The project gets the libraries from <Reference Include="$(AzureDlls)/*.dll" />.
build_dotnet() {
  mkdir -p "$2/no-packages"
  on_loopback DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true \
    dotnet build "$1" --disable-build-servers --verbosity quiet --source "$2/no-packages" --artifacts-path "$2" --output "$2/bin" \
    -p:AzureDlls="$AZURE_DLLS" -p:UseAppHost=false -p:NuGetAudit=false
}

# make_nuget_feed FOLDER packs the libraries of need_dotnet under their NuGet ids and versions, and writes FOLDER/nuget.config.
# A project under FOLDER then restores its PackageReferences from there, unchanged and with no network.
make_nuget_feed() {
  local feed=$1/nuget-feed stage id version needs need dependencies
  local -A versions
  # Each package, its version, and what it needs. These are the versions in the libraries' own metadata.
  local packages='Azure.Core.Amqp 1.3.1 Microsoft.Azure.Amqp System.Memory.Data
Azure.Core 1.47.3 Microsoft.Bcl.AsyncInterfaces System.ClientModel System.Memory.Data
Azure.Messaging.ServiceBus 7.20.1 Azure.Core Azure.Core.Amqp Microsoft.Azure.Amqp
Azure.Storage.Common 12.23.0 Azure.Core System.IO.Hashing
Azure.Storage.Queues 12.22.0 Azure.Storage.Common
Microsoft.Azure.Amqp 2.7.0
Microsoft.Bcl.AsyncInterfaces 8.0.0
Microsoft.Extensions.DependencyInjection.Abstractions 9.0.7
Microsoft.Extensions.Logging.Abstractions 9.0.7 Microsoft.Extensions.DependencyInjection.Abstractions
System.ClientModel 1.6.1 Microsoft.Extensions.Logging.Abstractions System.Memory.Data
System.IO.Hashing 6.0.0
System.Memory.Data 8.0.1'
  need_apt zip
  mkdir -p "$feed"
  while read -r id version _; do versions[$id]=$version; done <<<"$packages"
  while read -r id version needs; do
    stage=$(mktemp -d)
    dependencies=
    for need in $needs; do dependencies+="<dependency id=\"$need\" version=\"${versions[$need]}\" />"; done
    mkdir -p "$stage/lib/net8.0"
    cp "$AZURE_DLLS/$id.dll" "$stage/lib/net8.0"
    cat >"$stage/$id.nuspec" <<NUSPEC
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>$id</id><version>$version</version><authors>Microsoft</authors><description>$id</description>
    <dependencies>$dependencies</dependencies>
  </metadata>
</package>
NUSPEC
    (cd "$stage" && zip -qr "$feed/$id.$version.nupkg" .)
    rm -rf "$stage"
  done <<<"$packages"
  cat >"$1/nuget.config" <<'CONFIG'
<configuration>
  <packageSources>
    <clear />
    <add key="local" value="nuget-feed" />
  </packageSources>
</configuration>
CONFIG
}
