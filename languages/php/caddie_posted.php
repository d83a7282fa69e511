<?php
// Runs a source as posts mean it: caddie_posted.php SOURCE [ARGUMENT...]. The source shares the
// global scope, so this file keeps its own values in constants.

array_shift($argv);
[$_SERVER['argv'], $_SERVER['argc']] = [$argv, --$argc];
define('CADDIE_PATH', $argv[0]);
define('CADDIE_CODE', file_get_contents(CADDIE_PATH));

/** The arguments as a query's fields. They take the names that the source uses, or else numbers. */
function caddie_query(array $arguments): array
{
    preg_match_all('/\$_GET\[["\']?([a-z_]\w*)/i', CADDIE_CODE, $found);
    $names = array_values(array_unique($found[1]));
    $query = [];
    foreach ($arguments as $place => $argument) {
        $list = json_decode($argument, true);
        $query[$names[$place] ?? $place] = is_array($list) ? $list : $argument;
    }
    return $query;
}

/** Whether to run the source once more. As with `php -R`, that may be once for each line. */
function caddie_next(): bool
{
    static $runs = 0;
    $runs++;
    if (!get_cfg_var('caddie.each_line') && !preg_match('/\$arg[ni]\b/', CADDIE_CODE)) {
        return $runs === 1;
    }
    $line = fgets(STDIN);
    [$GLOBALS['argn'], $GLOBALS['argi']] = [rtrim((string) $line, "\r\n"), $runs];
    return $line !== false;
}

$_GET = $_POST = $_REQUEST = caddie_query(array_slice($argv, 1));
while (caddie_next()) {
    if (strpos(CADDIE_CODE, '<?') !== false) {
        include CADDIE_PATH;
        continue;
    }
    // With no open tag it is code, as for `php -r`. What does not parse is text, and prints itself.
    try {
        eval(CADDIE_CODE);
    } catch (ParseError $caddie_error) {
        if (substr_count($caddie_error->getFile(), 'eval()') > 1) {
            throw $caddie_error;
        }
        fwrite(STDERR, "printed as text, since as code it has a {$caddie_error->getMessage()}\n");
        echo CADDIE_CODE;
    }
}
