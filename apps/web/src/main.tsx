import { render } from 'preact';
import { App } from './shell/App.tsx';
import { SignInPage } from './shell/SignInPage.tsx';
import { keepPressesSingle } from './shell/singlePresses.ts';
import { followTheme } from './shell/theme.ts';
import './styles/index.css';

keepPressesSingle();
render(location.pathname.startsWith('/sign-in') ? <SignInPage /> : <App />, document.body);
// Last, because it throws in a browser that forbids storage.
followTheme();
