<?php
// Adds an option to PHPUnit's command line that displaces none of the user's loggers.

namespace VouchReporter;

require __DIR__ . '/Run.php';

const RUNS_NO_TESTS = '/^(-h|--(help|version|check-version|atleast-version|list-.*|(generate|migrate|validate)-configuration|check-php-configuration|warm-coverage-cache))(=|$)/';

function attach(string $script): void
{
    $arguments = $_SERVER['argv'];
    $entry = entryOf($script);
    // A phar's entry code follows its list of classes.
    $text = (string) @file_get_contents($entry, false, null, 0, 1 << 20);
    $version = (string) @file_get_contents(dirname($entry) . '/src/Runner/Version.php');
    if (preg_grep(RUNS_NO_TESTS, $arguments)) {
        return;
    }
    if (strpos($text, 'new PHPUnit\TextUI\Application') !== false) {
        if (preg_grep('/^--log-events-text/', $arguments)) {
            return;
        }
        require __DIR__ . '/EventLog.php';
        $option = EventLog::attach();
    } elseif (strpos($text, 'PHPUnit\TextUI\Command::main') !== false && strpos($text, "'7.3.0'") !== false
        && !preg_match('/(\'|PHPUnit )9\.0\b/', $version . substr($text, 0, 2000))) {
        // Only PHPUnit 9 needs PHP 7.3, and its option exists from 9.1 on.
        $option = attachHooks($arguments);
    } else {
        return;
    }
    if ($option !== null) {
        array_splice($_SERVER['argv'], 1, 0, [$option]);
    }
}

/** What Composer puts in vendor/bin only includes the real script. */
function entryOf(string $script): string
{
    $path = (string) realpath($script);
    $installed = dirname($path, 2) . '/phpunit/phpunit/phpunit';
    return basename(dirname($path)) === 'bin' && is_file($installed) ? $installed : $path;
}

function attachHooks(array $arguments): ?string
{
    $run = Run::begin();
    if ($run === null) {
        return null;
    }
    // The class needs PHPUnit's interfaces, which cannot be loaded yet.
    spl_autoload_register(static function (string $class) use ($run, $arguments): void {
        if ($class === Hooks::class) {
            require __DIR__ . '/Hooks.php';
            Hooks::$run = $run;
            $_SERVER['argv'] = $arguments;
        }
    });
    register_shutdown_function([$run, 'close']);
    return '--extensions=' . Hooks::class;
}
