#Requires -Version 7.4
# An engine for reprise:  --engine pwsh --engine-arg -File --engine-arg cook.ps1
#
# If it was downloaded, run Unblock-File cook.ps1 once, or Windows refuses it as not digitally signed.
# Copy it beside two Unreal scripts of your own:
#   Add-ClassicMap.ps1 -Osm FILE -Pack ID    imports the .osm file as the pack's classic 3D map
#   Cook-Pack.ps1 -Pack ID -Output FOLDER    cooks the pack, and puts its .pak, .utoc and .ucas in FOLDER
#
# PowerShell doesn't wait for a program with a window: run UnrealEditor-Cmd.exe, or pipe it to Out-Default.

# A throw, a failed cmdlet and a failed program all end the step, in your scripts too.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
[Console]::OutputEncoding = [Text.UTF8Encoding]::new()

# A script's "exit 1" is no error to PowerShell: it only sets $LASTEXITCODE.
function Invoke-Script([string] $Name, [hashtable] $Arguments) {
    $global:LASTEXITCODE = 0
    & (Join-Path $PSScriptRoot $Name) @Arguments
    if ($LASTEXITCODE -ne 0) { throw "$Name ended with exit code $LASTEXITCODE" }
}

function Get-CookedFile([string] $Folder) {
    Get-ChildItem -LiteralPath $Folder -Recurse -File | Where-Object Extension -In '.pak', '.utoc', '.ucas'
}

switch ($env:REPRISE_STEP) {
    'classique' {
        Invoke-Script 'Add-ClassicMap.ps1' @{ Osm = $env:REPRISE_OSM; Pack = $env:REPRISE_PACK }
    }
    'cuire' {
        # An empty folder each time, so that nothing of a failed cook is shipped with the next.
        $output = Join-Path $env:REPRISE_WORK 'cooked'
        if (Test-Path -LiteralPath $output) { Remove-Item -LiteralPath $output -Recurse -Force }
        $null = [IO.Directory]::CreateDirectory($output)
        Invoke-Script 'Cook-Pack.ps1' @{ Pack = $env:REPRISE_PACK; Output = $output }

        # The new files take the place of all the old ones. reprise fails the step if one is missing.
        $old = @(Get-CookedFile $env:REPRISE_MOUNT)
        $paks = $old ? $old[0].DirectoryName : (Join-Path $env:REPRISE_MOUNT 'Content' 'Paks' 'Windows')
        $old | Remove-Item -Force
        $null = [IO.Directory]::CreateDirectory($paks)
        Get-CookedFile $output | ForEach-Object { $_.MoveTo((Join-Path $paks $_.Name)) }
    }
    default { throw "REPRISE_STEP is '$_': this script is run by reprise, as its --engine" }
}
