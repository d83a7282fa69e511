# Runs a source as code.golf does. Its arguments come on standard input, each ended by a NUL, so that
# none is taken for a parameter's name. With -Quietly, only what it writes to the host is printed.
param([string]$CaddieSource, [switch]$Quietly)

# PowerShell has these only on Windows, and the site adds them.
@{
    ac = 'Add-Content'; cat = 'Get-Content'; compare = 'Compare-Object'; cp = 'Copy-Item'
    diff = 'Compare-Object'; kill = 'Stop-Process'; ls = 'Get-ChildItem'; man = 'help'
    mv = 'Move-Item'; ps = 'Get-Process'; rm = 'Remove-Item'; sleep = 'Start-Sleep'
    sort = 'Sort-Object'; tee = 'Tee-Object'; write = 'Write-Output'
}.GetEnumerator() | ForEach-Object { Set-Alias $_.Key $_.Value -Force }

[string[]]$caddieArguments = @([Console]::In.ReadToEnd().Split("`0") | Select-Object -SkipLast 1)
$caddieCode = [scriptblock]::Create([IO.File]::ReadAllText($CaddieSource))
if ($Quietly) { $null = & $caddieCode } else { & $caddieCode @caddieArguments }
