#!/bin/sh
# Builds answer.dll with one of the SDK's compilers, as `dotnet build` needs the network and many seconds.
# caddie_dotnet.sh ROOT COMPILER ARGUMENT...
root=$1 compiler=$2
shift 2
for sdk in "$root"/sdk/*/; do :; done
for libraries in "$root"/packs/Microsoft.NETCore.App.Ref/*/ref/*/; do :; done
for library in "$libraries"*.dll; do
    set -- "-r:$library" "$@"
done
case $compiler in
FSharp/*) cp "$sdk/FSharp/FSharp.Core.dll" . && set -- --nologo --out:answer.dll "$@" ;;
*) set -- -nologo -out:answer.dll "$@" ;;
esac
exec "$root/dotnet" "$sdk$compiler" "$@"
