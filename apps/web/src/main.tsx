import { render } from 'preact';
import { App } from './shell/App.tsx';
import { SignInPage } from './shell/SignInPage.tsx';
import { restoreTheme } from './shell/theme.ts';
import './styles/index.css';

restoreTheme();
render(location.pathname.startsWith('/sign-in') ? <SignInPage /> : <App />, document.body);
