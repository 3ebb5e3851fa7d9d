<?php
// PHP runs this before every script of a run. It has PHPUnit report to Vouch, and runs the prepended file that it displaced.

namespace VouchReporter;

/** The `auto_prepend_file` that PHP's other settings name, or "". */
function displacedFile()
{
    $found = '';
    $scanned = array_map('trim', explode(',', (string) php_ini_scanned_files()));
    foreach (array_merge([php_ini_loaded_file()], $scanned) as $path) {
        $text = $path ? (string) @file_get_contents($path) : '';
        preg_match_all('/^\s*auto_prepend_file\s*=.*/m', $text, $lines);
        $settings = @parse_ini_string(implode("\n", $lines[0]));
        $file = isset($settings['auto_prepend_file']) ? $settings['auto_prepend_file'] : __FILE__;
        if (realpath($file) !== __FILE__) {
            $found = $file;
        }
    }
    return $found;
}

if (PHP_VERSION_ID >= 70300 && !getenv('VOUCH_REPORTING') && isset($_SERVER['argv'][0])
    && preg_match('/^phpunit[-\d.]*(\.phar)?$/', basename($_SERVER['argv'][0]))) {
    require __DIR__ . '/attach.php';
    attach($_SERVER['argv'][0]);
}

if (displacedFile() !== '') {
    require displacedFile();
}
